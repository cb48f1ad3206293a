"use client";
import { zodResolver } from "@hookform/resolvers/zod";
import { useForm } from "react-hook-form";
import { joining } from "@rules";
import { Form, FormControl, FormField, FormItem, FormLabel, Input } from "@/components/ui/form";

const TEXTS = [
  { name: "email", label: "Work email" },
  { name: "handle", label: "Handle" },
  { name: "site", label: "Website" },
  { name: "password", label: "Password", type: "password" },
  { name: "again", label: "Once more", type: "password" },
  { name: "seats", label: "Seats" },
  { name: "address.city", label: "City" },
  { name: "vat", label: "VAT" },
];

export default function JoinForm() {
  const t = useTranslations("join");
  const form = useForm<Values>({ resolver: zodResolver(joining(t)) });
  return (
    <Form {...form}>
      <form onSubmit={form.handleSubmit(save)}>
        {TEXTS.map(({ name, label, type }) => (
          <FormField key={name} control={form.control} name={name} render={({ field }) => (
            <FormItem>
              <FormLabel>{label}</FormLabel>
              <FormControl><Input type={type} {...field} /></FormControl>
            </FormItem>
          )} />
        ))}
        <FormField control={form.control} name="plan" render={({ field }) => (
          <FormItem>
            <FormLabel>Plan</FormLabel>
            <Select onValueChange={field.onChange}>
              <SelectTrigger><SelectValue placeholder="Pick" /></SelectTrigger>
              <SelectContent>
                <SelectItem value="free">Just me</SelectItem>
                <SelectItem value="team">My crew</SelectItem>
              </SelectContent>
            </Select>
          </FormItem>
        )} />
      </form>
    </Form>
  );
}
