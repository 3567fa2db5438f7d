import { mean } from 'simple-statistics';
import { WITH_MODEL } from '../support/embedding-model';
import { parseLines, printTable } from '../support/public-data';
import { jsonLines, Scratch } from '../support/scratch';

// Plain BM25, as the data's notes give it.
const BASELINES = { 'cosqa-dev': 0.367, 'hadoop-duplicates': 0.563 };

function ndcg(ranking, relevant) {
  const gain = (ids) =>
    ids.slice(0, 10).reduce((total, id, rank) => total + (relevant.includes(id) ? 1 / Math.log2(rank + 2) : 0), 0);
  return gain(ranking) / gain(relevant);
}

export function retrieval(data) {
  const rows = Object.entries(BASELINES).map(([name, baseline]) => {
    const { corpus, queries, judgements } = data.retrieval(name);
    const project = new Scratch({ env: WITH_MODEL });
    project.json('kb', 'import', project.input(jsonLines(corpus)));
    const input = queries.map(({ text }) => `${text.replace(/\s+/g, ' ')}\n`).join('');
    const measure = (env) => {
      const answers = parseLines(project.run(['kb', 'search', '--stdin', '--limit', '11', '--json'], { input, env }).stdout);
      const gains = queries.map(({ _id }, index) =>
        ndcg(
          answers[index].results.map(({ id }) => id).filter((id) => id !== _id),
          judgements.filter(([query]) => query === _id).map(([, id]) => id),
        ),
      );
      return mean(gains);
    };
    const hybrid = measure({});
    return [name, baseline, measure({ NIGHTSHIFT_NO_NATIVE: '1' }).toFixed(3), hybrid.toFixed(3), (hybrid / baseline).toFixed(2)];
  });
  printTable(
    `Search, nDCG@10 with ${WITH_MODEL.NIGHTSHIFT_MODEL}`,
    ['Set', 'Plain BM25', 'Our keywords', 'Hybrid', 'Hybrid against plain'],
    rows,
  );
}
