import { Autocomplete, MenuItem, Rating, TextField } from "@mui/material";
import { DateCalendar, DatePicker, LocalizationProvider, TimePicker } from "@mui/x-date-pickers";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import { CROPS, mount } from "./form.jsx";

const picker = (Picker, label, format) => ({ set }) => (
  <LocalizationProvider dateAdapter={AdapterDayjs}>
    <Picker label={label} onChange={(moment) => set(moment?.isValid() ? moment.format(format) : "")} />
  </LocalizationProvider>
);

mount({
  select: ({ value, set }) => (
    <TextField select fullWidth label="Crop" value={value} onChange={(event) => set(event.target.value)}>
      {CROPS.map((crop) => <MenuItem key={crop} value={crop}>{crop}</MenuItem>)}
    </TextField>
  ),
  autocomplete: ({ set }) => <Autocomplete options={CROPS} onChange={(_, crop) => set(crop)} renderInput={(props) => <TextField {...props} label="Crop" />} />,
  date: picker(DatePicker, "Delivery", "YYYY-MM-DD"),
  time: picker(TimePicker, "Arrival", "HH:mm"),
  calendar: picker(DateCalendar, undefined, "YYYY-MM-DD"),
  rating: ({ set }) => <Rating name="freshness" onChange={(_, stars) => set(String(stars))} />,
});
