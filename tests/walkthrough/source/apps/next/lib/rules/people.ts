import * as z from "zod";
import { LIMITS, Plan } from "./limits";

const RESERVED = ["admin", "root"];
const text = (label: string) => z.string().trim().min(1, { message: `${label} is required` });

export const person = z.object({
  id: z.string().uuid(),
  email: z.string().email().refine((v) => v.endsWith("@harbour.test"), "Use your work address"),
  handle: z.string().min(LIMITS.handle.min).max(LIMITS.handle.max).regex(/^[a-z]+$/i)
    .refine((v) => !RESERVED.includes(v)),
  site: z.string().url().optional().or(z.literal("")),
});

export const joining = (t: (key: string) => string) =>
  person
    .omit({ id: true })
    .extend({
      password: z.string().min(LIMITS.password, t("short")).regex(/[A-Z]/).regex(/(\d.*){3}/),
      again: z.string(),
      plan: z.nativeEnum(Plan),
      seats: z.string().transform(Number).pipe(z.number().int().gt(4).multipleOf(7)),
      address: z.object({ city: text("City") }),
      vat: z.string().refine(async (v) => await isRegistered(v), "Unknown VAT number"),
    })
    .superRefine(({ password, again, plan, vat }, ctx) => {
      if (password !== again) ctx.addIssue({ code: "custom", path: ["again"], message: "They differ" });
      if (plan === Plan.Team && !vat.startsWith("EU")) {
        ctx.addIssue({ code: "custom", path: ["vat"], message: "Teams need one" });
      }
    });
