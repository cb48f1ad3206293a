import { payment as paymentSchema } from "$lib/schemas";

export const load = async () => ({ form: await superValidate(zod(paymentSchema)) });
