export const loaves = [
  { id: 1, name: 'Rye', price: '€5.20', stock: 'Sold out' },
  { id: 2, name: 'Sourdough', price: '€4.80', stock: 'In the oven' },
  { id: 3, name: 'Brioche', price: '€6.00', stock: 'Sold out' },
];
