import { DatePicker, Form, Rate, Select, Slider, TimePicker } from "antd";
import { OPTIONS, mount } from "./form.jsx";

const item = (label, widget) => <Form component={false}><Form.Item label={label} name="one">{widget}</Form.Item></Form>;
const iso = (day) => day?.format("YYYY-MM-DD") ?? "";

mount({
  select: ({ set }) => item("Crop", <Select placeholder="Greens" options={OPTIONS} onChange={set} />),
  long: ({ set }) => item("Crop", <Select options={Array.from({ length: 50 }, (_, n) => ({ value: `Bed ${n}` }))} onChange={set} />),
  search: ({ set }) => item("Crop", <Select showSearch placeholder="Greens" options={OPTIONS} onChange={set} />),
  multiple: ({ set }) => item("Crop", <Select mode="multiple" options={OPTIONS} onChange={(all) => set(all.join())} />),
  date: ({ set }) => item("Delivery", <DatePicker format="DD.MM.YYYY" onChange={(day) => set(iso(day))} />),
  range: ({ set }) => item("Stay", <DatePicker.RangePicker onChange={(days) => set(days.map(iso).join("/"))} />),
  time: ({ set }) => item("Arrival", <TimePicker onChange={(_, text) => set(text)} />),
  slider: ({ set }) => item("Crates", <Slider onChange={(count) => set(String(count))} />),
  rating: ({ set }) => <form>{item("Freshness", <Rate onChange={(stars) => set(String(stars))} />)}</form>,
});
