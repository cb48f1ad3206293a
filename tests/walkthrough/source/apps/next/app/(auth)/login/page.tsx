import { logIn } from "./actions";

export default function Login() {
  return (
    <form action={logIn}>
      <input name="email" type="email" />
      <input name="password" type="password" />
    </form>
  );
}
