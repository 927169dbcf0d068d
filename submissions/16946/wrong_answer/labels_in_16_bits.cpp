// Mistake: region labels are 16 bits wide, but a map can have 500,000 regions.
#include <cstdio>
#include <set>
#include <vector>
using namespace std;

const int W = 1002, AROUND[] = {-W, -1, 1, W};
char a[W * W];
unsigned short label[W * W], next_label;
int area[65536];

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    for (int i = 1; i <= n; i++) scanf("%s", &a[i * W + 1]);
    for (int start = W; start < (n + 1) * W; start++) {
        if (a[start] != '0') continue;
        vector<int> todo{start};
        a[start] = '.';
        next_label++;
        while (!todo.empty()) {
            int p = todo.back();
            todo.pop_back();
            area[label[p] = next_label]++;
            for (int d : AROUND)
                if (a[p + d] == '0') a[p + d] = '.', todo.push_back(p + d);
        }
    }
    for (int i = 1; i <= n; i++, putchar('\n'))
        for (int p = i * W + 1; p <= i * W + m; p++) {
            set<int> counted;
            int sum = a[p] == '1';
            for (int d : AROUND)
                if (a[p] == '1' && a[p + d] == '.' && counted.insert(label[p + d]).second) sum += area[label[p + d]];
            putchar('0' + sum % 10);
        }
}
