import { colours } from './colours.js';
import { plants } from './plants.js';

const card = (plant) => `
  <li>
    <div class="pot" style="color: ${colours[plant.name]}"></div>
    <h2>${plant.name}</h2>
    <p>${plant.about}</p>
    <p class="stock">${plant.stock}</p>
  </li>`;

document.querySelector('#shelf').innerHTML = plants.map(card).join('');
document.querySelector('#today').textContent = new Date().toLocaleDateString('en', { dateStyle: 'full' });
