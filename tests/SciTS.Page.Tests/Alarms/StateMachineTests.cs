using SciTS.Gateway.Alarms;
using SciTS.Page.Tests.Support;

namespace SciTS.Page.Tests;

/// <summary>Random values, limits, answers and crashes, second by second, against the rules as the manual states them.</summary>
[Trait("Suite", "Fast")]
public class StateMachineTests
{
    private const int Histories = 25;
    private const int Seconds = 150;

    private static readonly AlarmSelection Everything = new(Sensors: "*");

    [Fact]
    public void The_list_and_the_notices_follow_the_rules()
    {
        HashSet<string> seen = [];
        for (int seed = 0; seed < Histories; seed++)
        {
            var random = new Random(seed);
            var rules = new Rules();
            using var rig = new AlarmRig(rules.Limits);
            List<NoticeKind> told = [];
            for (int second = 0; second < Seconds; second++)
            {
                seen.Add($"{Act(random, rig, rules)} while {rules.Phase}");
                rules.PassSecond();
                rig.Wait(1);
                ListedAlarm? listed = rig.List.All().SingleOrDefault();
                Assert.Equal(
                    (seed, second, rules.Listing),
                    (seed, second, listed is null
                        ? null
                        : (listed.Until is null, listed.Acknowledged is not null, listed.Shelved is not null)));
                if (random.Next(10) == 0)
                {
                    told.AddRange(rig.Told().Select(notice => notice.Kind));
                    rig.Wait(0);
                }
            }

            Assert.Equal(rules.Notices, told.Concat(rig.Told().Select(notice => notice.Kind)));
        }

        Assert.Superset(
            new HashSet<string>
            {
                "limits cancel while normal", "limits keep while delayed", "crash while shelved", "crash while standing",
                "acknowledge while standing", "shelve while shelved", "value while shelved",
            },
            seen);
    }

    /// <returns>What was done.</returns>
    private static string Act(Random random, AlarmRig rig, Rules rules)
    {
        switch (random.Next(20))
        {
            case < 6:
                int value = random.Next(12);
                rig.Send(value);
                rules.Take(value);
                return "value";
            case < 9:
                bool wasDelayed = rules.Phase == "delayed";
                rules.Change(new AlarmLimits(High: random.Next(3, 9), Hysteresis: random.Next(3))
                {
                    Delay = random.Next(8) * Micros.Second,
                });
                rig.Watch(rules.Limits);
                return !wasDelayed ? "limits" : rules.Phase == "delayed" ? "limits keep" : "limits cancel";
            case 9:
                Assert.Equal(rules.Acknowledge(), rig.List.Acknowledge(Everything, "night") == 1);
                return "acknowledge";
            case 10:
                int span = random.Next(1, 15);
                Assert.Equal(rules.Shelve(span), rig.List.Shelve(Everything, "night", span * Micros.Second, "repair") == 1);
                return "shelve";
            case 11:
                Assert.Equal(rules.Unshelve(), rig.List.Unshelve(Everything, "night") == 1);
                return "unshelve";
            case 12:
                rig.Crash();
                rules.Crash();
                return "crash";
            default:
                return "nothing";
        }
    }

    private sealed class Rules
    {
        private int now;
        private int lastValue;
        private int? beyondSince;
        private int? shelvedUntil;
        private bool stands;
        private bool isListed;
        private bool isAcknowledged;

        public AlarmLimits Limits { get; private set; } = new(High: 5) { Delay = 3 * Micros.Second };

        public List<NoticeKind> Notices { get; } = [];

        public (bool Stands, bool IsAcknowledged, bool IsShelved)? Listing =>
            isListed ? (stands, isAcknowledged, shelvedUntil is not null) : null;

        public string Phase =>
            shelvedUntil is not null ? "shelved" : stands ? "standing" : beyondSince is null ? "normal" : "delayed";

        public void Take(int value)
        {
            lastValue = value;
            beyondSince = value > Limits.High ? beyondSince ?? now : null;
            if (stands && value <= Limits.High - Limits.Hysteresis)
            {
                stands = false;
                Tell(NoticeKind.Ended);
                isListed = !isAcknowledged || shelvedUntil is not null;
            }

            BeginIfDue();
        }

        public void Change(AlarmLimits limits)
        {
            Limits = limits;
            beyondSince = lastValue > limits.High ? beyondSince : null;
        }

        public void Crash() => beyondSince = null;

        public void PassSecond()
        {
            now++;
            BeginIfDue();
            if (shelvedUntil <= now)
            {
                Unshelve();
            }
        }

        public bool Acknowledge()
        {
            bool applies = isListed && !isAcknowledged;
            isAcknowledged = true;
            isListed = stands || shelvedUntil is not null;
            return applies;
        }

        public bool Shelve(int seconds)
        {
            if (stands)
            {
                Tell(NoticeKind.Shelved);
            }

            shelvedUntil = isListed ? now + seconds : null;
            return isListed;
        }

        public bool Unshelve()
        {
            if (shelvedUntil is null)
            {
                return false;
            }

            (shelvedUntil, isListed, isAcknowledged) = (null, stands, false);
            if (stands)
            {
                Tell(NoticeKind.Began);
            }

            return true;
        }

        private void BeginIfDue()
        {
            if (!stands && (now - beyondSince) * Micros.Second >= Limits.Delay)
            {
                (stands, isListed, isAcknowledged) = (true, true, false);
                Tell(NoticeKind.Began);
            }
        }

        private void Tell(NoticeKind kind)
        {
            if (shelvedUntil is null)
            {
                Notices.Add(kind);
            }
        }
    }
}
