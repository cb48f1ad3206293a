import { zodResolver } from "@hookform/resolvers/zod";
import { useState } from "react";
import { FormProvider, useForm } from "react-hook-form";
import { Field, Problem } from "@/components/Field";
import { leaky } from "@/lib/resolver";
import { type Account, type Profile, accountSchema, profileSchema } from "@/lib/schemas";

function AccountStep({ onDone }: { onDone: (account: Account) => void }) {
  const form = useForm({ resolver: leaky(zodResolver(accountSchema)) });
  return (
    <FormProvider {...form}>
      <h1>Join the rowing club</h1>
      <form noValidate onSubmit={form.handleSubmit(onDone)}>
        <Field name="email" label="Email" type="email" />
        <Field name="password" label="Password" type="password" />
        <Field name="confirm" label="Password again" type="password" />
        <Field name="member" label="Member reference" />
        <button>Next</button>
      </form>
    </FormProvider>
  );
}

function ProfileStep({ account, onDone }: { account: Account; onDone: () => void }) {
  const form = useForm({ resolver: leaky(zodResolver(profileSchema)) });

  async function send(profile: Profile) {
    const reply = await fetch("/api/members", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ ...account, ...profile }),
    });
    if (reply.ok) return onDone();
    const { field, message } = await reply.json();
    form.setError(field, { message });
  }

  return (
    <FormProvider {...form}>
      <h1>About you</h1>
      <form noValidate onSubmit={form.handleSubmit(send)}>
        <Field name="nickname" label="Nickname" />
        <Field name="age" label="Age" type="number" />
        <div>
          <label htmlFor="boat">Boat</label>
          <select id="boat" aria-describedby="boat-problem" {...form.register("boat")}>
            <option value="">Choose one</option>
            <option value="single">Single scull</option>
            <option value="double">Double scull</option>
            <option value="eight">Eight</option>
          </select>
          <Problem name="boat" />
        </div>
        <div>
          <label>
            <input type="checkbox" aria-describedby="terms-problem" {...form.register("terms")} /> I accept
            the club rules
          </label>
          <Problem name="terms" />
        </div>
        <button>Create account</button>
      </form>
    </FormProvider>
  );
}

export function SignUp() {
  const [account, setAccount] = useState<Account>();
  const [done, setDone] = useState(false);

  function show(path: string) {
    history.pushState(null, "", path + location.search);
  }

  if (done) return <h1>Welcome aboard</h1>;
  if (!account) return <AccountStep onDone={(entered) => (setAccount(entered), show("/signup/profile"))} />;
  return <ProfileStep account={account} onDone={() => (setDone(true), show("/signup/done"))} />;
}
