import { runParts } from '../support/public-data';
import { federation } from './federation';
import { labels } from './labels';
import { lessons } from './lessons';
import { patterns } from './patterns';
import { predictor } from './predictor';
import { retrieval } from './retrieval';
import { samples } from './samples';
import { teams } from './teams';

void runParts('eval', { lessons, predictor, labels, patterns, samples, teams, federation, retrieval });
