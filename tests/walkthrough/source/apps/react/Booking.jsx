import { Controller, useFieldArray, useForm } from "react-hook-form";

const Row = ({ label, name, register, rules }) => <label>{label}<input {...register(name, rules)} /></label>;

export function Booking() {
  const { register, control, watch, handleSubmit } = useForm();
  const { fields } = useFieldArray({ control, name: "guests" });
  const email = watch("email");
  return (
    <form onSubmit={handleSubmit(send)}>
      <Row label="Email" name="email" register={register} rules={{ required: "Say where", pattern: /^\S+@\S+$/ }} />
      <input {...register("email2", { validate: (v) => v === email || "They differ" })} />
      <input type="number" {...register("nights", { min: 2, max: { value: 9, message: "Too long" } })} />
      <input type="date" {...register("from", { required: true })} />
      <input type="date" {...register("to", { validate: (v, all) => new Date(v) > new Date(all.from) })} />
      <Controller name="code" control={control} render={({ field }) => <TextField {...field} label="Code" />}
        rules={{ minLength: 6, validate: {
          prefix: (v) => v.startsWith("BK") || "Odd",
          free: async (v) => (await isFree(v)) || "Taken",
        } }} />
      <input name="note" ref={register({ maxLength: 20 })} />
      {fields.map((guest, i) => <input {...register(`guests.${i}.name`, { minLength: 15 })} />)}
    </form>
  );
}
