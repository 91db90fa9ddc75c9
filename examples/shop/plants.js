export const plants = [
  { name: 'Snake plant', about: 'Happy in the darkest corner.', stock: 'In stock' },
  { name: 'Golden pothos', about: 'Trails from any high shelf.', stock: 'In stock' },
  { name: 'Jade tree', about: 'Wants sun, and little else.', stock: 'Back in May' },
];
