import { mount } from "svelte";
import Shop from "./pages/Shop.svelte";

mount(Shop, { target: document.getElementById("app") });
