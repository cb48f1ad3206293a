import { svelte } from "@sveltejs/vite-plugin-svelte";
import react from "@vitejs/plugin-react";
import vue from "@vitejs/plugin-vue";

const { default: api } = await import(`${process.cwd()}/server/api.mjs`);

export default {
  cacheDir: `node_modules/.vite/${process.env.PORT}`,
  server: { host: "127.0.0.1", port: Number(process.env.PORT), strictPort: true },
  plugins: [react(), vue(), svelte(), { name: "api", configureServer: (server) => void server.middlewares.use("/api", api) }],
};
