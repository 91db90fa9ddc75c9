export const colours = {
  'Snake plant': '#3d7a57',
  'Golden pothos': '#a3a53a',
  'Jade tree': '#4aa08c',
};
