// Mistake: S gives 9999 as soon as the result would be 0, one step too early.
#include <iostream>
#include <queue>
#include <string>
#include <vector>
using namespace std;

int main() {
    int t, a, b;
    cin >> t;
    while (cin >> a >> b) {
        vector<bool> visited(10000);
        queue<pair<int, string>> q;
        visited[a] = true;
        for (q.push({a, ""}); !q.empty() && q.front().first != b; q.pop()) {
            auto &[n, path] = q.front();
            int next[] = {2 * n % 10000, n - 1 > 0 ? n - 1 : 9999, n % 1000 * 10 + n / 1000, n % 10 * 1000 + n / 10};
            for (int i = 0; i < 4; i++)
                if (!visited[next[i]]) {
                    visited[next[i]] = true;
                    q.push({next[i], path + "DSLR"[i]});
                }
        }
        cout << (q.empty() ? "" : q.front().second) << '\n';
    }
}
