import { z } from "zod/v4";

export async function logIn(data: FormData) {
  z.object({ email: z.email(), password: z.string().nonempty() }).safeParse(Object.fromEntries(data));
}
