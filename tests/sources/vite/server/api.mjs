export default function placeOrder(request, response) {
  try {
    response.end(request.basket.total); // the 500
  } catch (error) {
    console.error(error);
    response.writeHead(500).end();
  }
}
