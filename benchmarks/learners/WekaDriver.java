import java.io.BufferedReader;
import java.io.FileReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.List;
import java.util.logging.LogManager;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.classifiers.rules.JRip;
import weka.classifiers.rules.OneR;
import weka.classifiers.rules.PART;
import weka.classifiers.rules.Rule;
import weka.classifiers.trees.J48;
import weka.core.Instances;

/** Fits Weka classifiers on request; external.py describes the exchange. */
public class WekaDriver {
    // This thread's time alone, so Weka is not charged for compiling or collecting garbage.
    static final ThreadMXBean CLOCK = ManagementFactory.getThreadMXBean();

    public static void main(String[] args) throws Exception {
        // Weka warns of a missing matrix library, which rule learners do not use.
        LogManager.getLogManager().reset();
        var requests = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = requests.readLine()) != null; ) {
            String[] fields = line.split("\t");
            System.out.println(answer(read(fields[0]), Integer.parseInt(fields[1]), fields[2]));
        }
    }

    static Instances read(String path) throws Exception {
        try (var file = new BufferedReader(new FileReader(path))) {
            var table = new Instances(file);
            table.setClassIndex(table.numAttributes() - 1);
            return table;
        }
    }

    static String answer(Instances table, int trainRows, String settings) throws Exception {
        String[] words = settings.split(" ");
        var model = AbstractClassifier.forName(words[0], Arrays.copyOfRange(words, 1, words.length));
        var train = new Instances(table, 0, trainRows);
        long start = CLOCK.getCurrentThreadCpuTime();
        model.buildClassifier(train);
        double seconds = (CLOCK.getCurrentThreadCpuTime() - start) / 1e9;
        var answer = new StringBuilder(seconds + " " + size(model));
        for (var row : table.subList(trainRows, table.size())) {
            row.setClassMissing();
            answer.append(' ').append((int) model.classifyInstance(row));
        }
        return answer.toString();
    }

    /** Rules and conditions, without the default rule. */
    static String size(Classifier model) {
        if (model instanceof JRip jrip) {
            int conditions = (int) jrip.getRuleset().stream().mapToDouble(Rule::size).sum();
            return (jrip.getRuleset().size() - 1) + " " + conditions;
        }
        // The others keep their structure private, so their printed form is counted.
        if (model instanceof J48) {
            var leaves = lines(model, "[| ]*x.*: .*");  // "|   x3 <= 2.5: v1 (15.0)"
            int conditions = leaves.stream().mapToInt(leaf -> leaf.split("\\|").length).sum();
            return leaves.size() + " " + conditions;
        }
        if (model instanceof PART) {  // "x0 = v2 AND", and then "x3 <= 2.5: v1 (15.0)"
            return lines(model, "x.*: .*").size() + " " + lines(model, "x.*").size();
        }
        if (model instanceof OneR) {
            int branches = lines(model, ".*-> .*").size();  // "< 2.5  -> v1"
            return branches + " " + branches;
        }
        throw new IllegalArgumentException("No way to count the rules of " + model.getClass());
    }

    static List<String> lines(Classifier model, String pattern) {
        return model.toString().lines().filter(line -> line.matches(pattern)).toList();
    }
}
