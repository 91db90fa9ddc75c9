export const colours = {
  Rye: '#6b4a32',
  Sourdough: '#c98a4b',
  Brioche: '#eebf52',
};
