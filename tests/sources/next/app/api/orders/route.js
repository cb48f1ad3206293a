export function POST(request) {
  return Response.json(request.basket.total); // the 500
}
