import { ErrorMessage, Field, Form, Formik } from "formik";
import * as Yup from "yup";

const schema = Yup.object().shape({
  business: Yup.boolean(),
  company: Yup.string().when("business", { is: true, then: (s) => s.required("Name it").min(3) }),
  pin: Yup.string().required().matches(/^\d{5}$/, "Five digits").notOneOf(["12345"]),
  pin2: Yup.string().oneOf([Yup.ref("pin"), null], "They differ"),
  low: Yup.number().positive().integer(),
  high: Yup.number().moreThan(Yup.ref("low")),
  memo: Yup.string().test("no-pin", "Keep it out", function (v) { return !v.includes(this.parent.pin); }),
  iban: Yup.string().iban(),
});

export default () => (
  <Formik validationSchema={schema} onSubmit={send}>
    {() => (
      <Form>
        <Field type="checkbox" name="business" />
        {["company", "pin", "pin2", "low", "high", "memo", "iban"].map((name) => (
          <><Field name={name} /><ErrorMessage name={name} /></>
        ))}
        <Field name="ref" validate={(v) => { let error; if (v.length > 4) error = "Too long"; return error; }} />
      </Form>
    )}
  </Formik>
);
