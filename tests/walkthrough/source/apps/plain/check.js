function check() {
  const ticket = document.getElementById("ticket").value;
  if (Number(ticket.slice(2)) % 9 !== 0) {
    alert("That is not a ticket");
    return false;
  }
}
