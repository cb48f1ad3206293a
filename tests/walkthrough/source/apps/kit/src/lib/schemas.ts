import { z } from "zod";

export const payment = z.discriminatedUnion("method", [
  z.object({ method: z.literal("card"), holder: z.string().min(2) }),
  z.object({ method: z.literal("bank"), sort: z.string().length(6) }),
]);
