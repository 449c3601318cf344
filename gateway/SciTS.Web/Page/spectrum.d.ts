// What /api/spectrum answers.

interface SpectrumAnswer {
  receivers: string[];
  receiver: string | null;
  spectrum: Spectrum | null;
  channels: ChannelRates | null;
  problem: string | null;
}

interface Spectrum {
  seconds: number;
  channelCounts: number[];
  binWidth: number;
  summed: number[];
  ofChannel: number[];
}

interface ChannelRates {
  seconds: number;
  rates: number[];
  typical: number;
  canJudge: boolean;
  dead: number[];
  weak: number[];
  noisy: number[];
}
