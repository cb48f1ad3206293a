import { z } from "zod";
import { MEMBER_NUMBER, PASSWORD_LENGTH } from "./limits";

export const accountSchema = z
  .object({
    email: z.email("Enter an email address"),
    password: z.string().min(PASSWORD_LENGTH, `Use at least ${PASSWORD_LENGTH} characters`),
    confirm: z.string(),
    member: z.string().regex(MEMBER_NUMBER, "That does not look right"),
  })
  .refine((account) => account.password === account.confirm, {
    path: ["confirm"],
    message: "The passwords differ",
  });

export const profileSchema = z.object({
  nickname: z.string().min(2, "Enter a nickname"),
  age: z.coerce.number().min(18, "You must be 18 or older"),
  boat: z.enum(["single", "double", "eight"], "Choose a boat"),
  terms: z.literal(true, "Accept the club rules"),
});

export type Account = z.infer<typeof accountSchema>;
export type Profile = z.infer<typeof profileSchema>;
