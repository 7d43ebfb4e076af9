export { explainText } from './explain.js';
