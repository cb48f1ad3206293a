$("#parking").textContent = "Parking is free, with room for thirty cars.";
