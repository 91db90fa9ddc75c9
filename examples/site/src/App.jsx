import { Hero, Loaf } from './parts.jsx';
import { loaves } from './loaves.js';

export default function App() {
  return (
    <main>
      <Hero title="Bread, baked while you sleep">Order by nine, and it is at your door by seven.</Hero>
      <ul className="loaves">
        {loaves.map((loaf) => (
          <Loaf key={loaf.id} {...loaf} />
        ))}
      </ul>
    </main>
  );
}
