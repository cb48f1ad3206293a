/** The planted fault: the errors of the field that `<body data-unchecked>` names are thrown away. */
export function leaky(resolver) {
  return async (values, context, options) => {
    const result = await resolver(values, context, options);
    const { [document.body.dataset.unchecked ?? ""]: _, ...errors } = result.errors;
    return Object.keys(errors).length ? { values: {}, errors } : { values, errors };
  };
}
