import { useFormContext } from "react-hook-form";

export function Problem({ name }: { name: string }) {
  const error = useFormContext().formState.errors[name];
  return error ? <p id={`${name}-problem`} role="alert">{String(error.message)}</p> : null;
}

export function Field({ name, label, type = "text" }: { name: string; label: string; type?: string }) {
  const { register, formState } = useFormContext();
  return (
    <div>
      <label htmlFor={name}>{label}</label>
      <input
        id={name}
        type={type}
        aria-invalid={name in formState.errors}
        aria-describedby={`${name}-problem`}
        {...register(name)}
      />
      <Problem name={name} />
    </div>
  );
}
