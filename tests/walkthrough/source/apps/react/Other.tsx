export function Other() {
  const { register } = useForm({ resolver: joiResolver(Joi.object({ title: Joi.string() })) });
  return <form><input {...register("title")} /></form>;
}
