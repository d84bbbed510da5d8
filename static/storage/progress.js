// How far the user has come in each lesson.

import { read, remove, writeText } from "./storage.js";

/** Answers with JSON. @param {string} lesson */
export const readProgress = (lesson) => JSON.stringify(read(`progress.${lesson}`) ?? null);

/** Keeps the parts that another tab has done meanwhile. @param {string} lesson @param {string} text */
export function writeProgress(lesson, text) {
  const progress = JSON.parse(text);
  const stored = read(`progress.${lesson}`);
  // The numbers of parts mean the same only while the lesson has the same parts.
  const hasSameParts = !stored?.ids || JSON.stringify(stored.ids) === JSON.stringify(progress.ids);
  const doneElsewhere = hasSameParts && Array.isArray(stored?.done) ? stored.done : [];
  const done = [...new Set([...progress.done, ...doneElsewhere])].filter((part) => part < progress.parts);
  writeText(`progress.${lesson}`, JSON.stringify({ ...progress, done }));
}

/** @param {string} lesson */
export const clearProgress = (lesson) => remove(`progress.${lesson}`);
