import * as Popover from "@radix-ui/react-popover";
import * as Select from "@radix-ui/react-select";
import * as Slider from "@radix-ui/react-slider";
import { Command } from "cmdk";
import { useState } from "react";
import { DayPicker } from "react-day-picker";
import { DayPicker as DayPicker8 } from "react-day-picker-8";
import { CROPS, iso, mount } from "./form.jsx";

const sheet = { background: "white", border: "1px solid" };
const wednesdays = { dayOfWeek: [3] };

const CropSelect = ({ set }) => (
  <>
    <label>Crop</label>
    <Select.Root onValueChange={set}>
      <Select.Trigger><Select.Value placeholder="Greens" /></Select.Trigger>
      <Select.Portal><Select.Content style={sheet}><Select.Viewport>
        {CROPS.map((crop) => <Select.Item key={crop} value={crop}><Select.ItemText>{crop}</Select.ItemText></Select.Item>)}
      </Select.Viewport></Select.Content></Select.Portal>
    </Select.Root>
  </>
);

function Popup({ value, children }) {
  return (
    <Popover.Root>
      <label>Delivery</label>
      <Popover.Trigger><svg className="lucide lucide-calendar" width="12" height="12" />{value || "Select"}</Popover.Trigger>
      <Popover.Portal><Popover.Content style={sheet}>{children}</Popover.Content></Popover.Portal>
    </Popover.Root>
  );
}

const day = (Picker, props) => ({ value, set }) => (
  <Picker mode="single" selected={value ? new Date(`${value}T12:00`) : undefined} onSelect={(date) => set(iso(date))} {...props} />
);
const inPopup = (Inner) => (props) => <Popup value={props.value}><Inner {...props} /></Popup>;
const range = (Picker) => ({ value, set }) => {
  const [days, setDays] = useState();
  const select = (chosen) => {
    setDays(chosen);
    set(chosen?.to > chosen?.from ? `${iso(chosen.from)}/${iso(chosen.to)}` : "");
  };
  return <Popup value={value}><Picker mode="range" numberOfMonths={2} selected={days} onSelect={select} /></Popup>;
};

mount({
  select: CropSelect,
  select_in_form: (props) => <form><CropSelect {...props} /></form>,
  command({ value, set }) {
    const [open, setOpen] = useState(false);
    const pick = (crop) => (set(crop), setOpen(false));
    return (
      <Popover.Root open={open} onOpenChange={setOpen}>
        <label htmlFor="crop">Crop</label>
        <Popover.Trigger id="crop" role="combobox">{value || "Select a crop"}</Popover.Trigger>
        <Popover.Portal><Popover.Content style={sheet}><Command>
          <Command.Input placeholder="Search crops" />
          <Command.List>{CROPS.map((crop) => <Command.Item key={crop} onSelect={pick}>{crop}</Command.Item>)}</Command.List>
        </Command></Popover.Content></Popover.Portal>
      </Popover.Root>
    );
  },
  slider: ({ set }) => (
    <>
      <label>Crates</label>
      <Slider.Root max={50} step={5} onValueChange={([count]) => set(String(count))} style={{ position: "relative", display: "flex", height: 20 }}>
        <Slider.Track style={{ flexGrow: 1 }} /><Slider.Thumb style={{ ...sheet, display: "block", width: 20, height: 20 }} />
      </Slider.Root>
    </>
  ),
  inline8: day(DayPicker8),
  inline9: day(DayPicker),
  popup8: inPopup(day(DayPicker8, { disabled: wednesdays })),
  popup9: inPopup(day(DayPicker, { disabled: wednesdays, captionLayout: "dropdown", endMonth: new Date(2099, 0) })),
  range8: range(DayPicker8),
  range9: range(DayPicker),
});
