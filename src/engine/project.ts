export { openProject, type Project } from '../storage/project';
export { inertStore, storeState, type StoreState } from '../storage/trust';
