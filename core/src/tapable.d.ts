/** Importing the one hook class we use keeps the others out of start-up. */
declare module "tapable/lib/AsyncSeriesHook.js" {
  export { AsyncSeriesHook as default } from "tapable";
}
