export * from "./people.js";
export { LIMITS as limits } from "./limits";
