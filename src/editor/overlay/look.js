export async function look() { return { unseen: 'no' }; }
