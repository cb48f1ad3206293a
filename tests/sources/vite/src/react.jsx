import { createRoot } from "react-dom/client";
import Shop from "./pages/Shop.jsx";

createRoot(document.getElementById("app")).render(<Shop />);
