export function offerRename() {}
