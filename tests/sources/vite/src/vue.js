import { createApp } from "vue";
import Shop from "./pages/Shop.vue";

createApp(Shop).mount("#app");
