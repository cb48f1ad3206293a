import { createRoot } from "react-dom/client";
import { SignUp } from "./SignUp";

createRoot(document.getElementById("root")!).render(<SignUp />);
