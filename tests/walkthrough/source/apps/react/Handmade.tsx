import { useState } from "react";

export function Handmade() {
  const [form, setForm] = useState({ user: "", phone: "" });
  const [age, setAge] = useState("");
  const [busy, setBusy] = useState(false);

  function check() {
    const found: Record<string, string> = {};
    if (!form.user.trim()) found.user = "Required";
    else if (!/^[a-z_]+$/.test(form.user)) found.user = "Invalid";
    if (form.phone && form.phone.replace(/\D/g, "").length !== 11) found.phone = "Invalid";
    setErrors(found);
    return Object.keys(found).length === 0;
  }

  async function submit(event) {
    event.preventDefault();
    if (busy || !check()) return;
    if (Number(age) < 21) {
      setError("Too young");
      return;
    }
    const reply = await post(form.user, age);
    if (!reply.ok) setError("Try later");
  }

  return (
    <form onSubmit={submit}>
      <input name="user" value={form.user} />
      <input name="phone" value={form.phone} />
      <input placeholder="Your age" value={age} />
    </form>
  );
}
