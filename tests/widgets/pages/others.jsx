import { DragDropContext, Draggable, Droppable } from "@hello-pangea/dnd";
import flatpickr from "flatpickr";
import pickerCss from "flatpickr/dist/flatpickr.min.css";
import Quill from "quill";
import { useEffect, useRef } from "react";
import Select from "react-select";
import { OPTIONS, mount } from "./form.jsx";

function useWidget(attach) {
  const ref = useRef();
  useEffect(() => void attach(ref.current), []);
  return ref;
}

const picker = (label, options) => ({ set }) => {
  const ref = useWidget((input) => flatpickr(input, { ...options, onChange: (_, text) => set(text.replace(" to ", "/")) }));
  return <><style>{pickerCss}</style><label>{label} <input ref={ref} /></label></>;
};
const select = (props) => ({ set }) => <><label>Crop</label><Select options={OPTIONS} onChange={({ value }) => set(value)} {...props} /></>;

const Column = ({ name, jobs }) => (
  <Droppable droppableId={name}>{(list) => (
    <div ref={list.innerRef} {...list.droppableProps} style={{ width: 200, minHeight: 200 }}>
      <h2>{name}</h2>
      {jobs.map((job, index) => (
        <Draggable key={job} draggableId={job} index={index}>{(card) => (
          <div ref={card.innerRef} {...card.draggableProps} {...card.dragHandleProps} style={{ padding: 16, ...card.draggableProps.style }}>{job}</div>
        )}</Draggable>
      ))}
      {list.placeholder}
    </div>
  )}</Droppable>
);
const board = (names) => ({ set }) => (
  <DragDropContext onDragEnd={({ draggableId, destination }) => set(`${draggableId} to ${destination?.droppableId} ${destination?.index}`)}>
    <div style={{ display: "flex" }}>{names.map((name, index) => <Column key={name} name={name} jobs={index ? [] : ["Rake", "Sow", "Weed"]} />)}</div>
  </DragDropContext>
);

mount({
  select: select({}),
  unsearchable: select({ isSearchable: false }),
  date: picker("Delivery", {}),
  range: picker("Stay", { mode: "range" }),
  time: picker("Start time", { enableTime: true, noCalendar: true, time_24hr: true, dateFormat: "H:i" }),
  editor({ set }) {
    const ref = useWidget((box) => {
      const quill = new Quill(box, { placeholder: "Description" });
      quill.on("text-change", () => set(quill.getText().trim()));
    });
    return <div ref={ref} />;
  },
  board: board(["Planned", "Done"]),
  list: board(["Planned"]),
});
