# For the garden with its bugs fixed, from the easiest to the hardest. None names a path for the model.
- name: find a page
  goal: Find out which workshops the nursery runs.
  budget: {steps: 4}
  success: {url: /workshops}

- name: read a list
  goal: In the back office, open the order that Riverside Allotments placed.
  budget: {steps: 8}
  success: {url: /office/orders/1042}

- name: use a calculator
  goal: Have the guide on compost calculate what a bed of 3 metres needs.
  budget: {steps: 10}
  success: {text: You need about 150 litres}

- name: fill a basket
  goal: Put one Dwarf Aloe in the basket, and then open the basket.
  budget: {steps: 10}
  success: {url: /basket, text: Dwarf Aloe}

- name: follow a form over three steps
  goal: Have the plant finder make a shortlist for a shady garden.
  persona: A first-time gardener whose email address is robin@example.com.
  budget: {steps: 14}
  success: {text: "Your shortlist: Silver Fern"}

- name: correct a refused value
  goal: In the back office, add Moorland Seeds as a supplier. Make up whatever else the form wants.
  budget: {steps: 14}
  success: {request: POST /api/suppliers 201}
