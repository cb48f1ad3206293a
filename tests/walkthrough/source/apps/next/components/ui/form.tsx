import * as React from "react";
import { Controller, FormProvider } from "react-hook-form";

const Form = FormProvider;
const FormField = ({ ...props }) => (
  <Context.Provider value={{ name: props.name }}><Controller {...props} /></Context.Provider>
);
const FormItem = React.forwardRef(({ className, ...props }, ref) => <div ref={ref} {...props} />);
const FormLabel = React.forwardRef((props, ref) => <Primitive.Label ref={ref} {...props} />);
const FormControl = (props) => <Slot {...props} />;
function Input({ type, ...props }: React.ComponentProps<"input">) {
  return <input type={type} {...props} />;
}

export { Form, FormField, FormItem, FormLabel, FormControl, Input };
