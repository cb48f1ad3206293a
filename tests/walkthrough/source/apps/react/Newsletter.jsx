import { useFormik } from "formik";

function validate(values) {
  const errors = {};
  if (!values.reader) errors.reader = "Required";
  else if (values.reader.length > 15) errors.reader = "Too long";
  return errors;
}

export const Newsletter = () => {
  const formik = useFormik({ validate });
  return <form onSubmit={formik.handleSubmit}><input {...formik.getFieldProps("reader")} /></form>;
};
