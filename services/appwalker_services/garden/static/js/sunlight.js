// A worker: adds up the hours of morning and afternoon sun.

onmessage = ({ data: hours }) => postMessage(hours.reduce((sum, part) => sum + part, 0));
