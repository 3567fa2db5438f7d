import { render } from 'preact';
import { Knowledge } from '../shared/knowledge';
import './search.css';

render(
  <main>
    <Knowledge />
  </main>,
  document.body,
);
