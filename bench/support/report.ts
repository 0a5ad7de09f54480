const figure = (value) => value.toFixed(value < 10 ? 2 : value < 100 ? 1 : 0);

function verdict(value, { atMost, atLeast }, sign) {
  if (atMost === undefined && atLeast === undefined) return '';
  const holds = atMost === undefined ? value >= atLeast : value <= atMost;
  return `${atMost === undefined ? `≥ ${atLeast}` : `≤ ${atMost}`}${sign} ${holds ? 'holds' : 'MISSED'}`;
}

const print = (work, result, target = '', detail = '') =>
  process.stdout.write(`${work.padEnd(58)}${result.padStart(8)}  ${target.padEnd(16)}${detail}\n`);

/** One row: `value ÷ against`, and whether it meets `atMost` or `atLeast`. A null is a peer that is not installed. */
export function reportRatio(work, value, against, { unit = 'ms', ...target } = {}) {
  if (value === null || against === null) return print(work, 'skipped', 'not installed');
  const ratio = value / against;
  print(
    work,
    `${ratio.toFixed(2)}×`,
    verdict(ratio, target, '×'),
    `${figure(value)} ÷ ${figure(against)} ${unit}`,
  );
}

export function reportShare(work, percent, target = {}, detail = '') {
  print(work, `${percent.toFixed(2)}%`, verdict(percent, target, '%'), detail);
}

export function reportTime(work, ms, target = {}, detail = '') {
  print(work, `${figure(ms)} ms`, verdict(ms, target, ' ms'), detail);
}
