import { colours } from './colours.js';

export function Hero({ title, children }) {
  return (
    <header>
      <h1>{title}</h1>
      <p>{children}</p>
    </header>
  );
}

export function Loaf({ name, price, stock }) {
  return (
    <li style={{ borderColor: colours[name] }}>
      <h2>{name}</h2>
      <p className="price">{price}</p>
      <p className="stock">{stock}</p>
    </li>
  );
}
